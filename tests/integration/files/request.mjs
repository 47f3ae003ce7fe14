import { once } from "node:events";
import { request as send } from "node:http";
import { buffer } from "node:stream/consumers";

/** Unlike `fetch`, adds no headers, follows no redirect and unpacks nothing. */
export async function request(url, headers = {}, method = "GET") {
  const [response] = await once(send(url, { method, headers, agent: false }).end(), "response");
  return { status: response.statusCode, headers: response.headers, body: await buffer(response) };
}

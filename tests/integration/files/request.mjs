import { once } from "node:events";
import { request as send } from "node:http";
import { buffer } from "node:stream/consumers";

/** Unlike `fetch`, sends the path as written, adds no headers, follows no redirect and unpacks nothing. */
export async function request(url, headers = {}, method = "GET") {
  const path = url.slice(new URL(url).origin.length);
  const [response] = await once(send(url, { path, method, headers, agent: false }).end(), "response");
  return { status: response.statusCode, headers: response.headers, body: await buffer(response) };
}

// A touch screen of a phone's size, less the browser's own bars.

const phone = (width, height) => ({ hasTouch: true, isMobile: true, viewport: { width, height } });
export const portrait = phone(390, 664);
export const landscape = phone(844, 340);

export async function centreOf(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

/** Puts a finger down at the first point, moves it through the others, and leaves it there. */
export async function drag(page, ...points) {
  const device = await page.context().newCDPSession(page);
  for (const [index, point] of points.entries()) {
    const type = index === 0 ? "touchStart" : "touchMove";
    await device.send("Input.dispatchTouchEvent", { type, touchPoints: [point] });
  }
  return () => device.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

export const overlap = (a, b) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

// A server's match that is over. Its positions arrive in chunks, as they are needed.

import { getEvents, getJson, getMatch } from "./api.js";

const RETRY_MS = 3000;

export async function fromServer(chunkLength) {
  const [match, { events }] = await Promise.all([getMatch(), getEvents(0)]);
  const chunks = new Map();

  async function frameAt(wanted) {
    const number = Math.floor(wanted / chunkLength);
    if (!chunks.has(number)) chunks.set(number, getJson(`reels/${number}/`));
    try {
      return (await chunks.get(number)).frames[wanted % chunkLength];
    } catch (error) {
      chunks.delete(number);
      throw error;
    }
  }

  return { match, events, frameAt, getReview };
}

/** Asks until a worker has computed the review. `onDelay(reason)` is called after each refusal. */
async function getReview(onDelay) {
  for (;;) {
    try {
      return await getJson("review/");
    } catch (error) {
      if (error.code !== "review_not_ready") throw error;
      onDelay(error.message);
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

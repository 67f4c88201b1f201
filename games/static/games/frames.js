// A server's match that is over. Its positions arrive in chunks, as they are needed.

import { getEvents, getJson, getMatch } from "./api.js";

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

  return { match, events, frameAt, getReview: () => getJson("review/") };
}

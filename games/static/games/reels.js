// A server's match that is over. Its positions arrive in reels, as they are needed.

import { getEvents, getJson, getMatch } from "./api.js";

export async function fromServer(reelLength) {
  const [match, { events }] = await Promise.all([getMatch(), getEvents(0)]);
  const reels = new Map();

  async function frameAt(wanted) {
    const number = Math.floor(wanted / reelLength);
    if (!reels.has(number)) reels.set(number, getJson(`reels/${number}/`));
    try {
      return (await reels.get(number)).frames[wanted % reelLength];
    } catch (error) {
      reels.delete(number);
      throw error;
    }
  }

  return { match, events, frameAt, getReview: () => getJson("review/") };
}

// A complete Kortbord client for Node 18 or newer, with no packages.
//
//     KORTBORD_URL=http://127.0.0.1:8000 KORTBORD_KEY=... node client.mjs [N]
//
// It plays all of a player's matches, and exits once N of them have ended.
import { setTimeout as sleep } from "node:timers/promises";

const SERVER = (process.env.KORTBORD_URL ?? "").trim().replace(/\/+$/, "");
const KEY = (process.env.KORTBORD_KEY ?? "").trim();
const WAIT = 10;

// Your strategy goes here. The first legal move is always a passable one.
function choose(view, legalMoves) {
  return legalMoves[0];
}

// GET, or POST a body, until there is an answer. A move that arrives twice does no harm.
async function call(path, body) {
  for (;;) {
    let pause = 0.5 + Math.random();
    try {
      const response = await fetch(`${SERVER}/api/v1/${path}`, {
        method: body ? "POST" : "GET",
        headers: { Authorization: `Bearer ${KEY}`, "Content-Type": "application/json" },
        body: JSON.stringify(body),
        signal: AbortSignal.timeout((WAIT + 10) * 1000),
      });
      const text = await response.text();
      if (response.ok) return JSON.parse(text);
      // An older server, which cannot wait in this request.
      if (response.status === 400 && path.startsWith("moves/?")) return call("moves/", body);
      if (response.status < 500 && ![408, 429].includes(response.status)) {
        fail(`The server answered ${response.status}: ${JSON.stringify(text.slice(0, 300))}`);
      }
      pause += Number(response.headers.get("Retry-After")) || 0;
      console.error(`The server answered ${response.status}. Trying again.`);
    } catch (error) {
      console.error(`${JSON.stringify(String(error.cause ?? error))}. Trying again.`);
    }
    await sleep(pause * 1000);
  }
}

async function play(matches) {
  const ended = new Set();
  let news = await call("turns/"); // It brings the cursor, without which no ending is reported.
  while (ended.size < matches) {
    const query = new URLSearchParams({ wait: WAIT, since: news.cursor });
    const moves = news.turns.map(moveFor);
    const answer = moves.length ? await call(`moves/?${query}`, { moves }) : {}; // Moves, then waits.
    for (const result of answer.results ?? []) {
      if (result.status !== 200) console.error("Refused: %j", result);
    }
    news = "cursor" in answer ? answer : await call(`turns/?${query}`);
    for (const match of news.ended) {
      if (ended.has(match.id)) continue; // An ending may be reported twice.
      ended.add(match.id);
      console.log("%s %j", match.id, outcome(match));
    }
  }
}

function moveFor(match) {
  return { match: match.id, turn: match.turn, move: choose(match.view, match.legal_moves) };
}

function outcome(match) {
  const place = match.result?.places[match.seat] ?? null;
  return { game: match.game, place, reason: match.end_reason };
}

function fail(message) {
  console.error(message);
  process.exit(1);
}

const args = process.argv.slice(2);
if (!/^https?:\/\//.test(SERVER) || !KEY) {
  fail("Set KORTBORD_URL, such as http://127.0.0.1:8000, and KORTBORD_KEY.");
}
if (args.length > 1 || !args.every((argument) => /^\d+$/.test(argument))) {
  fail("The only argument is a number of matches.");
}
await play(Number(args[0] ?? Infinity));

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
  let query = { wait: 0 }; // The first answer brings the cursor, without which no ending is reported.
  while (ended.size < matches) {
    const poll = await call(`turns/?${new URLSearchParams(query)}`);
    query = { wait: WAIT, since: poll.cursor };
    for (const match of poll.ended) {
      if (ended.has(match.id)) continue; // An ending may be reported twice.
      ended.add(match.id);
      console.log("%s %j", match.id, outcome(match));
    }
    if (poll.turns.length === 0) continue;
    const { results } = await call("moves/", { moves: poll.turns.map(moveFor) });
    for (const result of results) {
      if (result.status !== 200) console.error("Refused: %j", result);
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

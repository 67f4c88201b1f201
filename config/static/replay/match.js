// A match whose every position is packed into its page.

import { byId, h, report } from "../games/dom.js";
import { replay } from "../games/replay.js";
import { Table } from "../games/table.js";

async function unpack(base64) {
  const packed = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/** Shows what the bot answers when it is asked again, and leads to where that is another move. */
function showAnswers(answers, events) {
  const differing = Object.keys(answers).map(Number).filter((turn) => answers[turn].move !== events[turn].move);
  let next;
  byId("next-difference").addEventListener("click", () => next());
  byId("next-difference").disabled = !differing.length;
  byId("differences").textContent = `It differs at ${differing.length} of ${Object.keys(answers).length} turns.`;
  return (turn, seek) => {
    next = () => seek(differing.find((each) => each > turn) ?? differing[0]);
    byId("answer").replaceChildren(...describe(answers[turn], events[turn]));
  };
}

function describe(answer, event) {
  if (!answer) return [h("p", { class: "muted" }, "It is not to move.")];
  const played = answer.move === event.move ? "as was played" : ["where ", h("b", {}, event.move), " was played"];
  return [
    h("p", {}, answer.move ? ["It answers ", h("b", {}, answer.move)] : "It fails", ", ", played, "."),
    h("pre", { class: "report" }, [answer.failure, answer.prints].filter(Boolean).join("\n") || "It printed nothing."),
  ];
}

async function start() {
  const { drawing, packed } = byId("match").dataset;
  const { match, events, frames, answers, review } = await unpack(packed);
  const onShow = answers ? showAnswers(answers, events) : null;
  const [frameAt, getReview] = [async (turn) => frames[turn], () => review];
  await replay(new Table(await import(drawing)), { match, events, onShow, frameAt, getReview });
}

await start().catch(report);

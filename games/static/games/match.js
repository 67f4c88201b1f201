import { byId, report } from "./dom.js";
import { follow } from "./live.js";
import { replay } from "./replay.js";
import { Table } from "./table.js";

const { drawing, status, reelLength } = byId("match").dataset;
const table = new Table(await import(drawing));

await (reelLength ? replay(table, Number(reelLength)) : follow(table, status)).catch(report);

import { byId, report } from "./dom.js";
import { follow } from "./live.js";
import { fromServer } from "./reels.js";
import { replay } from "./replay.js";
import { Table } from "./table.js";

const { drawing, status, reelLength, seated } = byId("match").dataset;
const table = new Table(await import(drawing));

const replayStored = async () => replay(table, await fromServer(Number(reelLength)));

await (reelLength ? replayStored() : follow(table, status, seated !== undefined)).catch(report);

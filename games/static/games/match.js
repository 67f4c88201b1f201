import { byId, report } from "./dom.js";
import { follow } from "./live.js";
import { fromServer } from "./frames.js";
import { replay } from "./replay.js";
import { Table } from "./table.js";

const { drawing, status, chunkLength, seated } = byId("match").dataset;
const table = new Table(await import(drawing));

const replayStored = async () => replay(table, await fromServer(Number(chunkLength)));

await (chunkLength ? replayStored() : follow(table, status, seated !== undefined)).catch(report);

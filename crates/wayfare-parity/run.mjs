// Prints the hash that the WebAssembly build gives: node run.mjs FILE.wasm
import { readFileSync } from "node:fs";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
console.log(BigInt.asUintN(64, instance.exports.wayfare_parity(0)).toString(16).padStart(16, "0"));

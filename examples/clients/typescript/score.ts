import { createClient } from "@connectrpc/connect";
import { createGrpcTransport } from "@connectrpc/connect-node";
import { Scorer } from "./generated/passmuster/v1/scorer_pb.js";

const address: string = process.env.SCORER ?? "127.0.0.1:50051";
const scorer = createClient(Scorer, createGrpcTransport({ baseUrl: `http://${address}` }));

// If this throws there is no verdict, so deliver nothing.
const decision = await scorer.score({ output: "Write to ann@shop.example.org." }, { timeoutMs: 10_000 });
console.log(decision.verdict, decision.replacement ?? "");

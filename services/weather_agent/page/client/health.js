// How the agent is set up: whether its weather is a sample, and which model it uses.

import { ask } from "./api.js";

export const health = ask("GET", "/healthz");

// What an empty conversation shows.

import { health } from "../client/health.js";
import { fill, h } from "../common/dom.js";
import { picture } from "../weather/pictures.js";
import { homeCard } from "./home.js";

const EXAMPLES = [
  ["clear", "Right now", "What's the weather in Kyoto right now?"],
  ["rain", "Yes or no", "Will it rain in Lyon tomorrow afternoon?"],
  ["partly_cloudy", "The days ahead", "Cape Town weather for the next 7 days"],
  ["mostly_clear", "Side by side", "Is Lisbon warmer than Madrid today?"],
  ["thunderstorm", "Official warnings", "Are there any alerts for Tulsa?"],
  ["snow", "Keep watch", "Warn me when it will freeze in Cork"],
];

export function welcome(onText, signal) {
  const example = ([condition, title, text]) =>
    h(
      "button.example",
      { onclick: () => onText(text) },
      picture(condition),
      h("span", h("small", title), text),
    );
  return h(
    "section.welcome",
    h("h1", "What's the sky up to?"),
    h(
      "p.muted",
      "Ask about any place and time, or have it watched for you. Every step of the answer is shown.",
    ),
    homeCard(signal),
    h("div.examples", EXAMPLES.map(example)),
    modelStatus(),
  );
}

export function modelStatus() {
  const element = h("p.model.muted");
  const without = [
    "No model is in use, so questions are read by built-in rules. To ask in any wording, add one: run ",
    h("code", "weather model"),
    " where the agent runs.",
  ];
  health.then(({ model }) => fill(element, model ? ["The model in use is ", h("b", model), "."] : without));
  return element;
}

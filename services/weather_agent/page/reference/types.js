// JSON Schema, in words.

import { h, withCode } from "../common/dom.js";

const BOUNDS = [
  ["minLength", "maxLength", " characters"],
  ["minItems", "maxItems", " items"],
  ["minProperties", "maxProperties", " entries"],
  ["minimum", "maximum", ""],
];

export const prose = (text) => text?.split("\n\n").map((paragraph) => h("p", withCode(paragraph)));

const either = (choices) => choices.map((choice, index) => [index > 0 && " | ", choice]);

export function typeOf(schema) {
  const name = schema.$ref?.split("/").at(-1);
  if (name) return h("a", { href: `#type-${name}` }, name);
  if (schema.anyOf) return either(schema.anyOf.map(typeOf));
  if (schema.enum || "const" in schema)
    return either((schema.enum ?? [schema.const]).map((each) => JSON.stringify(each)));
  if (schema.items) return ["list of ", typeOf(schema.items)];
  if (typeof schema.additionalProperties === "object")
    return ["map to ", typeOf(schema.additionalProperties)];
  return schema.format ?? schema.type ?? "any";
}

function limitsOf(schema) {
  const range = ([least, most, noun]) => {
    const [from, to] = [schema[least], schema[most]].map((each) => each?.toLocaleString("en"));
    return (
      (from || to) &&
      `${from && to ? `${from} to ${to}` : to ? `At most ${to}` : `At least ${from}`}${noun}. `
    );
  };
  return [
    BOUNDS.map(range),
    schema.pattern && ["Matches ", h("code", schema.pattern), ". "],
    schema.anyOf?.slice(0, 1).map(limitsOf),
    "default" in schema && ["Default ", h("code", JSON.stringify(schema.default)), "."],
  ];
}

/** Each row is shaped like an OpenAPI parameter. */
export function fields(rows) {
  const row = ({ name, schema, required, in: where }) =>
    h(
      "div",
      h("dt", h("b", name), where && h("span.muted", where), required && h("span.required", "required")),
      h("dd", h("p.type", typeOf(schema)), prose(schema.description), h("p.muted", limitsOf(schema))),
    );
  return h("dl.fields", rows.map(row));
}

export const fieldsOf = ({ properties = {}, required = [] }) =>
  fields(
    Object.entries(properties).map(([name, schema]) => ({ name, schema, required: required.includes(name) })),
  );

export const typeSection = ([name, schema]) =>
  h(
    "section.card",
    { id: `type-${name}` },
    h("h3", h("span.path", name)),
    prose(schema.description),
    fieldsOf(schema),
  );

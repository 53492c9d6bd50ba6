// One route: what it takes, what it gives, and a command to try it with.

import { h, sentenceCase, withCode } from "../common/dom.js";
import { fields, fieldsOf, prose, typeOf } from "./types.js";

const badge = (method) => h("span.method", { "data-method": method }, method.toUpperCase());
const part = (title, content) => content && [h("h4", title), content];

export const operationLink = ({ operationId, method, path }) =>
  h("a.item", { href: `#${operationId}` }, badge(method), h("span.path", path.replace("/v1", "")));

export function operationSection(operation, schemas) {
  const {
    operationId,
    method,
    path,
    summary,
    description,
    parameters = [],
    requestBody,
    responses,
  } = operation;
  const given = requestBody?.content["application/json"].schema;
  const body = given?.$ref ? schemas[given.$ref.split("/").at(-1)] : given;
  return h(
    "section.card",
    { id: operationId },
    h(
      "header",
      h("h3", badge(method), h("span.path", path)),
      h("span.muted", sentenceCase(summary.toLowerCase())),
    ),
    prose(description),
    part("Parameters", parameters.length > 0 && fields(parameters)),
    part("JSON body", body && [prose(body.description), fieldsOf(body)]),
    part("Responses", h("dl.fields", Object.entries(responses).map(response))),
    h("pre", command(operation, body)),
  );
}

function response([status, { description, content = {} }]) {
  const bodies = Object.entries(content).map(([media, { schema }]) =>
    h(
      "p",
      schema && h("span.type", typeOf(schema), " "),
      media !== "application/json" && h("span.muted", `as ${media}`),
    ),
  );
  const isTelling = description !== "Successful Response" || !bodies.length;
  return h("div", h("dt", h("b", status)), h("dd", bodies, isTelling && h("p.muted", withCode(description))));
}

function command({ method, path }, body) {
  const url = location.origin + path.replace(/\{(\w+)\}/g, (_, name) => name.toUpperCase());
  const data = body && ` -d @${body.title.toLowerCase()}.json`;
  return `curl ${method === "get" ? "" : `-X ${method.toUpperCase()} `}${url}${data ?? ""}`;
}

// The OpenAPI schema, for people to read.

import { byId, element, note } from "./elements.js";

const schema = await (await fetch("openapi.json")).json();

const code = (text) => element("code", {}, text);
const prose = (text = "") => text.split("`").map((part, i) => (i % 2 ? code(part) : part));

function bodyFields({ requestBody }) {
  const own = Object.values(requestBody?.content ?? {})[0]?.schema ?? {};
  const body = own.$ref ? schema.components.schemas[own.$ref.split("/").at(-1)] : own;
  return Object.entries(body.properties ?? {}).map(([name, { description }]) => ({
    name,
    description,
    in: "body",
    required: body.required.includes(name),
  }));
}

function routeView(path, method, route) {
  const fields = [...(route.parameters ?? []), ...bodyFields(route)].flatMap((field) => [
    element("dt", {}, code(field.name), ` in the ${field.in}${field.required ? "" : ", optional"}`),
    element("dd", {}, ...prose(field.description)),
  ]);
  return element(
    "section",
    { className: "card route" },
    element("h2", {}, element("span", { className: "method" }, method.toUpperCase()), " ", path),
    note(`${route.tags[0]} · ${route.summary}`),
    element("p", {}, ...prose(route.description)),
    element("dl", {}, ...fields),
  );
}

const routes = Object.entries(schema.paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, route]) => routeView(path, method, route)),
);
byId("routes").append(element("p", {}, ...prose(schema.info.description)), ...routes);

// Checks the sample that openapi-tests has saved: its document against the OpenAPI 3.1 schema, and each recorded
// exchange against the document's own schemas.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Validator } from "@seriousme/openapi-schema-validator";
import Ajv from "ajv/dist/2020.js";
import addFormats from "ajv-formats";

const { document, exchanges } = JSON.parse(readFileSync(process.argv[2], "utf8"));

const validator = new Validator();
const verdict = await validator.validate(structuredClone(document));
assert.ok(verdict.valid, JSON.stringify(verdict.errors, null, 2));
assert.equal(validator.version, "3.1");

const spoilt = structuredClone(document);
delete spoilt.components.responses.Problem.description;
assert.ok(!(await new Validator().validate(spoilt)).valid, "the validator passed a spoilt document");

// The OpenAPI schema does not look inside schemas, so each is compiled here, with unknown keywords refused.
const ajv = addFormats(new Ajv({ strictTypes: false }));
const compile = (schema) =>
  ajv.compile(JSON.parse(JSON.stringify({ ...schema, $defs: document.components.schemas })
    .replaceAll("#/components/schemas/", "#/$defs/")));
JSON.stringify(document.paths, (key, value) => {
  if (key === "schema") compile(value);
  return value;
});

assert.ok(exchanges.length > 0);
for (const { path, request, status, response } of exchanges) {
  const { requestBody, responses } = document.paths[path].post;
  const allowed = compile(requestBody.content["application/json"].schema)(request);
  assert.equal(allowed, status < 400, `the schema and the server disagree on ${JSON.stringify(request)}`);
  const listed = responses[status] ?? responses["2XX"];
  const { content } = listed.$ref ? document.components.responses.Problem : listed;
  assert.ok(compile(Object.values(content)[0].schema)(response), `undescribed response ${JSON.stringify(response)}`);
}

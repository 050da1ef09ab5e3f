// The features of bench-ways, at /bun/FEATURE. Usage: bun ways.js PORT

import { broadcast, subscribe } from "./hub.js";

const query = (request) => new URL(request.url).searchParams;

// A direct stream, Bun's fastest kind, where a write returns a promise when the socket is full.
function stream(type, count, piece, end) {
  const source = {
    type: "direct",
    async pull(controller) {
      for (let i = 0; i < count; i++) {
        const written = controller.write(piece(i));
        if (written instanceof Promise) await written;
      }
      controller.write(end);
      controller.close();
    },
  };
  return new Response(new ReadableStream(source), { headers: { "Content-Type": type } });
}

const events = (count, data) =>
  stream("text/event-stream", count, (i) => "data: " + data(i) + "\n\n", "id: sluice-end\n\n");
const reading = (i) => JSON.stringify({ sensor: i, unit: "celsius", value: i + 0.5 });
const echo = { POST: async (request) => Response.json(await request.json()) };
const lookUp = async (i) => i * 3;

function readings(request) {
  const count = Number(query(request).get("n"));
  const type = request.headers.get("Accept");
  if (type === "application/json") return stream(type, count, (i) => (i === 0 ? "[" : ",") + reading(i), "]");
  if (type === "application/x-ndjson") return stream(type, count, (i) => reading(i) + "\n", "");
  return events(count, reading);
}

let published = 0;

function publish(request) {
  const asked = query(request);
  for (let left = Number(asked.get("n")); left > 0; left--) {
    broadcast("id: " + ++published + "\ndata: " + "x".repeat(Number(asked.get("size"))) + "\n\n");
  }
  return new Response("published");
}

Bun.serve({
  hostname: "127.0.0.1",
  port: Number(Bun.argv[2]),
  development: false,
  tls: Bun.env.SLUICE_TLS_KEY && { cert: Bun.file(Bun.env.SLUICE_TLS_CERTIFICATE), key: Bun.file(Bun.env.SLUICE_TLS_KEY) },
  routes: {
    "/bun/items/:item": (request) =>
      Response.json({
        item: Number(request.params.item),
        search: query(request).get("q"),
        language: request.headers.get("Accept-Language"),
        session: request.cookies.get("session"),
      }),
    "/bun/notes": echo,
    "/bun/places": echo,
    "/bun/accounts": echo,
    "/bun/categories": echo,
    "/bun/bytes": async (request) => new Response(await request.bytes(), { headers: { "Content-Type": "text/plain" } }),
    "/bun/survey": async (request) => {
      const form = await request.formData();
      return Response.json({ name: form.get("name"), answer: form.getAll("answer") });
    },
    "/bun/readings": readings,
    "/bun/pages": (request) => {
      const asked = query(request);
      return events(Number(asked.get("n")), () => "x".repeat(Number(asked.get("size"))));
    },
    "/bun/total": async (request) => {
      let total = 0;
      for (let i = 0, count = Number(query(request).get("n")); i < count; i++) total += await lookUp(i);
      return Response.json(total);
    },
    "/bun/subscribe": subscribe,
    "/bun/publish": publish,
  },
});

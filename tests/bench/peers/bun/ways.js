// The features of bench-ways, at /bun/FEATURE. Usage: bun ways.js PORT

const query = (request) => new URL(request.url).searchParams;
const encoder = new TextEncoder();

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

const subscribers = new Set();
let published = 0;

function subscribe(request, server) {
  server.timeout(request, 0);
  let subscriber;
  const source = {
    type: "direct",
    pull(controller) {
      subscribers.add((subscriber = controller));
      controller.write(":\n\n");
    },
    cancel: () => subscribers.delete(subscriber),
  };
  return new Response(new ReadableStream(source), { headers: { "Content-Type": "text/event-stream" } });
}

function publish(request) {
  const asked = query(request);
  for (let left = Number(asked.get("n")); left > 0; left--) {
    const frame = encoder.encode("id: " + ++published + "\ndata: " + "x".repeat(Number(asked.get("size"))) + "\n\n");
    for (const subscriber of subscribers) subscriber.write(frame);
  }
  return new Response("published");
}

Bun.serve({
  hostname: "127.0.0.1",
  port: Number(Bun.argv[2]),
  development: false,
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

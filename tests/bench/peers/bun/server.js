// The Bun peer. Usage: bun server.js PORT

import { broadcast, eventStream, subscribe } from "./hub.js";

// With template literals here, Bun streams about a sixth slower once it has run for a few seconds.
const student = (id) => ({ id, name: "name" + id, city: "city" + id });
const event = (id) => "data: " + JSON.stringify(student(id)) + "\n\n";

// The streams are direct, Bun's fastest kind, where a write returns a promise when the socket is full.
function stream(request, server) {
  const count = Number(new URL(request.url).searchParams.get("n"));
  server.timeout(request, 0);
  let cancelled = false;
  const source = {
    type: "direct",
    async pull(controller) {
      for (let id = 1; id <= count && !cancelled; id++) {
        const written = controller.write(event(id));
        if (written instanceof Promise) await written;
      }
      if (cancelled) return;
      controller.write("id: sluice-end\n\n");
      controller.close();
    },
    cancel: () => (cancelled = true),
  };
  return new Response(new ReadableStream(source, { highWaterMark: 64 * 1024 }), eventStream);
}

function ticks(request, server) {
  server.timeout(request, 0);
  let timer;
  const source = {
    type: "direct",
    pull(controller) {
      let id = 0;
      // Bun holds back the head until the body begins.
      controller.write(":\n\n");
      timer = setInterval(() => controller.write(event(++id)), 1000);
    },
    cancel: () => clearInterval(timer),
  };
  return new Response(new ReadableStream(source), eventStream);
}

let published = 0;

function publish(request) {
  const count = Number(new URL(request.url).searchParams.get("n"));
  for (let id = 1; id <= count; id++) {
    broadcast("id: 1-0123456789abcdef-" + ++published + "\n" + event(id));
  }
  return new Response("published");
}

Bun.serve({
  hostname: "127.0.0.1",
  port: Number(Bun.argv[2]),
  development: false,
  tls: Bun.env.SLUICE_TLS_KEY && { cert: Bun.file(Bun.env.SLUICE_TLS_CERTIFICATE), key: Bun.file(Bun.env.SLUICE_TLS_KEY) },
  routes: {
    "/plaintext": { GET: () => new Response("Hello, World!") },
    "/students/:id": { GET: (request) => Response.json(student(Number(request.params.id))) },
    "/students": { POST: async (request) => Response.json(await request.json()) },
    "/stream": { GET: stream },
    "/ticks": { GET: ticks },
    "/subscribe": { GET: subscribe },
    "/publish": { POST: publish },
  },
});

// The Bun peer that calls an upstream with fetch. Usage: bun caller.js PORT UPSTREAM_URL

const upstream = Bun.argv[3];

async function call(path) {
  const response = await fetch(upstream + path);
  if (!response.ok) throw new Error("the upstream answered " + response.status);
  return response;
}

// It knows that the upstream ends lines with LF and puts an event's data on one line, so it does less than a full
// decoder would. All the events of one read are written together.
async function relay(request, server) {
  server.timeout(request, 0);
  const events = await call("/stream" + new URL(request.url).search);
  const source = {
    type: "direct",
    async pull(controller) {
      const decoder = new TextDecoder();
      let unfinished = "";
      for await (const bytes of events.body) {
        const frames = (unfinished + decoder.decode(bytes, { stream: true })).split("\n\n");
        unfinished = frames.pop();
        let text = "";
        for (const frame of frames) {
          if (frame.startsWith("data: ")) text += "data: " + JSON.stringify(JSON.parse(frame.slice(6))) + "\n\n";
        }
        const written = controller.write(text);
        if (written instanceof Promise) await written;
      }
      controller.write("id: sluice-end\n\n");
      controller.close();
    },
  };
  return new Response(new ReadableStream(source, { highWaterMark: 64 * 1024 }), {
    headers: { "Content-Type": "text/event-stream", "Cache-Control": "no-cache", "X-Accel-Buffering": "no" },
  });
}

Bun.serve({
  hostname: "127.0.0.1",
  port: Number(Bun.argv[2]),
  development: false,
  routes: {
    "/students/:id": {
      GET: async (request) => Response.json(await (await call("/students/" + Number(request.params.id))).json()),
    },
    "/stream": { GET: relay },
  },
});

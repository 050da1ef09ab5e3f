// The subscribers of a Bun peer's one topic.

export const eventStream = {
  headers: { "Content-Type": "text/event-stream", "Cache-Control": "no-cache", "X-Accel-Buffering": "no" },
};

const subscribers = new Set();
const encoder = new TextEncoder();

export function subscribe(request, server) {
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
  return new Response(new ReadableStream(source), eventStream);
}

export function broadcast(text) {
  const frame = encoder.encode(text);
  for (const subscriber of subscribers) subscriber.write(frame);
}

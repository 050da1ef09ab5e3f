// The Bun peer on its built-in database drivers. Usage: bun data.js PORT URL

import { SQL } from "bun";
import { Database } from "bun:sqlite";

const [port, url] = Bun.argv.slice(2);

// bun:sqlite answers at once, and is faster than Bun.SQL's SQLite adapter.
function sqlite() {
  const db = new Database(url.slice("sqlite:".length), { strict: true });
  db.run("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON");
  const all = db.query("SELECT id, name, price, stock FROM items");
  const one = db.query("SELECT id, name, price, stock FROM items WHERE id = ?");
  const insert = db.query("INSERT INTO deliveries (name, price, stock) VALUES (?, ?, ?) RETURNING id, name, price, stock");
  return {
    list: () => Response.json(all.all()),
    find: (request) => found(one.get(Number(request.params.id))),
    async save(request) {
      const { name, price, stock } = await request.json();
      return new Response(insert.all(name, price, stock)[0].name);
    },
  };
}

// Bun prepares and pipelines these by itself.
function postgres() {
  const sql = new SQL({ url, max: 10 });
  return {
    list: async () => Response.json(await sql`SELECT id, name, price, stock FROM items`),
    async find(request) {
      const [item] = await sql`SELECT id, name, price, stock FROM items WHERE id = ${Number(request.params.id)}`;
      return found(item);
    },
    async save(request) {
      const { name, price, stock } = await request.json();
      const [saved] = await sql`INSERT INTO deliveries (name, price, stock) VALUES (${name}, ${price}, ${stock})
                                RETURNING id, name, price, stock`;
      return new Response(saved.name);
    },
  };
}

const found = (item) => (item ? Response.json(item) : new Response(null, { status: 404 }));
const { list, find, save } = url.startsWith("sqlite:") ? sqlite() : postgres();

Bun.serve({
  hostname: "127.0.0.1",
  port: Number(port),
  development: false,
  routes: { "/items": { GET: list }, "/items/:id": { GET: find }, "/deliveries": { POST: save } },
});

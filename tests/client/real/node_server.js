// An upstream for the client's tests. Usage: node_server.js http1|http2 [CERTIFICATE KEY AUTHORITY]
// It prints its port, and ends when its standard input does.
const fs = require('node:fs');
const http2 = require('node:http2');
const zlib = require('node:zlib');

const item = (id) => JSON.stringify({ id, name: `n${id}` });

const breakOff = ({ stream, socket }) => (stream ? stream.close(http2.constants.NGHTTP2_INTERNAL_ERROR) : socket.end());
let refusals = 0;

const routes = {
  '/item': (request, response) => response.end(item(1)),
  '/port': (request, response) => response.end(`${request.socket.remotePort}`),
  '/echo': (request, response) => request.pipe(response),
  '/url': (request, response, url) => response.end(url.searchParams.get('q')),
  '/redirect': (request, response, url) => response.writeHead(302, { Location: url.searchParams.get('to') }).end(),
  '/hints': (request, response) => {
    response.writeEarlyHints({ link: '</a.css>; rel=preload' });
    response.end('after hints');
  },
  '/gzip': (request, response) => {
    response.writeHead(200, { 'Content-Type': 'application/x-ndjson', 'Content-Encoding': 'gzip' });
    const gzip = zlib.createGzip();
    gzip.pipe(response);
    gzip.write(`${item(1)}\n${item(2)}\n`);
    gzip.flush();
  },
  // One event a connection, which then breaks.
  '/events': (request, response) => {
    const id = Number(request.headers['last-event-id'] ?? 0) + 1;
    if (id > 3) return response.writeHead(204).end();
    response.writeHead(200, { 'Content-Type': 'text/event-stream' });
    response.write(`retry: 1\r\nid: ${id}\r\ndata: ${item(id)}\r\n\r\n`, () => breakOff(request));
  },
  '/tls': (request, response) => {
    const { socket } = request;
    response.end(`${socket.servername || '-'} ${socket.authorized ? socket.getPeerCertificate().subject.CN : '-'}`);
  },
  '/version': (request, response) => response.end(request.httpVersion),
  '/large-head': (request, response) => response.writeHead(200, { 'X-Long': 'x'.repeat(5000) }).end(),
  '/short': (request, response) => response.writeHead(200, { 'Content-Length': 9 }).write('short', () => breakOff(request)),
  '/refuse-twice': (request, response) =>
    ++refusals % 3 ? request.stream.close(http2.constants.NGHTTP2_REFUSED_STREAM) : request.pipe(response),
  '/refuse': (request) => request.stream.close(http2.constants.NGHTTP2_REFUSED_STREAM),
  '/go-away': (request, response) => {
    request.stream.session.close();
    response.end('last');
  },
  '/until-close': (request, response, url) => {
    const { socket } = request;
    socket.write('HTTP/1.1 200 OK\r\n\r\nall of it', () => (url.search ? socket.destroy() : socket.end()));
  },
};

function serve(request, response) {
  const url = new URL(request.url, 'http://localhost');
  routes[url.pathname](request, response, url);
}

const [cert, key, ca] = process.argv.slice(3).map((name) => fs.readFileSync(name));
const options = { cert, key, ca, requestCert: true, rejectUnauthorized: false, settings: { maxConcurrentStreams: 2 } };
const makers = {
  http1: cert ? require('node:https').createServer : require('node:http').createServer,
  http2: cert ? http2.createSecureServer : http2.createServer,
};
const server = makers[process.argv[2]]({ ...options, allowHTTP1: true }, serve);
server.listen(0, '127.0.0.1', () => console.log(server.address().port));
process.stdin.on('end', () => process.exit()).resume();

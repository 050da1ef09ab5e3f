"""usage: tls_relay.py CERTIFICATE KEY SERVER_PORT

Ends TLS for one client of a PostgreSQL server on 127.0.0.1, and prints its own port. As proxies do, it gathers each
answer and sends it in records of 16 KiB, which is twice what the server writes at a time.
"""
import select
import socket
import ssl
import sys

READY_FOR_QUERY = b"Z\0\0\0\5"

certificate, key, server_port = sys.argv[1:]
context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
context.load_cert_chain(certificate, key)
context.num_tickets = 0

with socket.create_server(("127.0.0.1", 0)) as listener:
    print(listener.getsockname()[1], flush=True)
    plain, _ = listener.accept()
plain.recv(8, socket.MSG_WAITALL)
plain.sendall(b"S")
client = context.wrap_socket(plain, server_side=True)
server = socket.create_connection(("127.0.0.1", int(server_port)))

answer = b""
while True:
    for source in select.select([client, server], [], [])[0]:
        received = source.recv(1 << 20)
        if not received:
            sys.exit()
        if source is client:
            server.sendall(received)
            continue
        answer += received
        is_login_step = answer.startswith(b"R")
        if is_login_step or answer[-6:-1] == READY_FOR_QUERY:
            client.sendall(answer)
            answer = b""

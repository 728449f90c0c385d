"""`rollwright serve` on loopback, with the load coming from this process."""

import asyncio
import json
import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from statistics import quantiles

from benchmarks.timing import duration, print_table

HOST, CONNECTIONS, SECONDS = "127.0.0.1", 16, 5
ROLL = "/v1/roll", {"line": "4d6kh3 + @mod", "values": {"mod": 2}, "seed": "s", "key": "k"}
SLOW_ODDS = "/v1/odds", {"formula": "60d20kh30 * 20d20"}


@contextmanager
def _serving(workers):
    with socket.create_server((HOST, 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "rollwright", "serve", "--port", str(port), "--workers", str(workers)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            for _ in range(workers):
                next(line for line in process.stderr if "startup complete" in line)
            for _ in range(100):
                with suppress(ConnectionError), socket.create_connection((HOST, port)):
                    break
                time.sleep(0.05)
            yield port
        finally:
            process.terminate()


async def _client(port, route, body, seconds):
    content = json.dumps(body)
    request = (
        f"POST {route} HTTP/1.1\r\nHost: {HOST}\r\nContent-Length: {len(content)}\r\n\r\n{content}".encode()
    )
    reader, writer = await asyncio.open_connection(HOST, port)
    waits, answers, end = [], set(), time.perf_counter() + seconds
    while (start := time.perf_counter()) < end:
        writer.write(request)
        head = await reader.readuntil(b"\r\n\r\n")
        answers.add(
            (head[9:12], await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1])))
        )
        waits.append(time.perf_counter() - start)
    writer.close()
    return waits, answers


async def _load(port, seconds, slow_clients=0):
    requests = [ROLL] * CONNECTIONS + [SLOW_ODDS] * slow_clients
    rolled = (await asyncio.gather(*[_client(port, *request, seconds) for request in requests]))[:CONNECTIONS]
    return [wait for waits, _ in rolled for wait in waits], set().union(*[answers for _, answers in rolled])


def _rows():
    answers = set()
    for workers in (1, 2):
        with _serving(workers) as port:
            asyncio.run(_load(port, 1))
            for slow_clients in (0, 1):
                waits, own = asyncio.run(_load(port, SECONDS, slow_clients))
                answers |= own
                assert {status for status, _ in answers} == {b"200"}
                rate, p99 = f"{len(waits) / SECONDS:,.0f}", duration(quantiles(waits, n=100)[-1])
                yield [str(workers), "yes" if slow_clients else "no", rate, p99, str(len(answers))]


def run():
    print_table(
        ["Workers", "Slow odds running", "Rolls a second", "p99", "Different answers so far"], _rows()
    )

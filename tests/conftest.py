import ipaddress
import socket

import pytest
from hypothesis import settings

pytest_plugins = ["tests.support.database", "tests.support.app", "tests.support.bot"]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def is_loopback(host):
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host in (None, "localhost")


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    """Fail any test that looks up or connects to an address outside this machine."""
    connect, getaddrinfo = socket.socket.connect, socket.getaddrinfo

    def guarded_connect(sock, address):
        if sock.family != socket.AF_UNIX and not is_loopback(address[0]):
            pytest.fail(f"a test tried to reach {address[0]}")
        return connect(sock, address)

    def guarded_getaddrinfo(host, *args, **kwargs):
        if not is_loopback(host):
            pytest.fail(f"a test tried to look up {host}")
        return getaddrinfo(host, *args, **kwargs)

    monkeypatch.setattr(socket.socket, "connect", guarded_connect)
    monkeypatch.setattr(socket, "getaddrinfo", guarded_getaddrinfo)

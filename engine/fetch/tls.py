"""TLS as a browser speaks it: the same ciphers, the system's authorities, and missing intermediates fetched."""

import asyncio
import re
import ssl
import sys
from base64 import b64decode
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from ..base.urls import WebOrigin

UNKNOWN_ISSUER = frozenset({2, 19, 20, 21})  # OpenSSL's codes
_EXPIRED = 10  # a site may send an old intermediate, whose issuer offers a new one
MOST_ISSUERS = 5  # addresses tried for one site
SYSTEM_VERIFIES = sys.platform in ("darwin", "win32")  # these keep their authorities to themselves
# Chromium's for TLS 1.2, and the SHA-2 forms of the same. Offering DHE would let old servers choose a weak group.
_CIPHERS = "@SECLEVEL=1:ECDHE+AESGCM:ECDHE+CHACHA20:ECDHE+AES:kRSA+AESGCM:kRSA+AES:!aNULL:!AESCCM:!PSK"
_LEGACY_SERVER_CONNECT = 0x4  # lets a server lack secure renegotiation; ssl names it from Python 3.12
_CERTIFICATE = re.compile(rb"\x30\x82(..)\x30[\x81\x82]", re.DOTALL)  # a long sequence that begins with another


@dataclass
class _Completion:
    """What was fetched for a site that omits part of its chain."""

    context: ssl.SSLContext | None = None
    certificates: set[bytes] = field(default_factory=set)
    tried: set[str] = field(default_factory=set)
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)


class Trust:
    def __init__(self, bundle: Path | None) -> None:
        """`bundle` is trusted as well as the system's authorities."""
        self._bundle = bundle
        self._completions: defaultdict[WebOrigin, _Completion] = defaultdict(_Completion)

    def context_for(self, origin: WebOrigin) -> ssl.SSLContext:
        return self._completions[origin].context or self.usual

    @cached_property
    def usual(self) -> ssl.SSLContext:
        if SYSTEM_VERIFIES:  # and fetches intermediates by itself
            import truststore

            return self._configured(truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT))
        context = self._checking(set())
        context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN  # a bundle may hold an intermediate without its root
        return context

    async def complete(
        self, origin: WebOrigin, failed: ssl.SSLContext, error: Exception, fetch: Callable[[str], Awaitable[bytes]]
    ) -> bool:
        """Fetches an issuer that the site's certificates point to. True if the handshake is worth another try."""
        completion = self._completions[origin]
        async with completion.lock:
            for url in getattr(error, "issuers", ()):
                if self.context_for(origin) is not failed or len(completion.tried) >= MOST_ISSUERS:
                    break
                if url.startswith("http://") and url not in completion.tried:
                    completion.tried.add(url)
                    if found := set(_certificates_in(await fetch(url))) - completion.certificates:
                        completion.certificates |= found
                        completion.context = self._checking(set(completion.certificates))
            return self.context_for(origin) is not failed

    def _checking(self, fetched: set[bytes]) -> ssl.SSLContext:
        context = self._configured(ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT))
        context.sslobject_class = type("Handshake", (_Handshake,), {"fetched": fetched})
        for certificate in fetched:
            context.load_verify_locations(cadata=certificate)
        return context

    def _configured(self, context: ssl.SSLContext) -> ssl.SSLContext:
        """Not by ssl.create_default_context, whose strict X.509 checks no browser applies."""
        context.minimum_version = ssl.TLSVersion.TLSv1_2
        context.options |= _LEGACY_SERVER_CONNECT
        context.set_ciphers(_CIPHERS)
        context.set_alpn_protocols(["http/1.1"])
        context.set_default_verify_paths()
        if self._bundle:
            context.load_verify_locations(self._bundle)
        return context


class _Handshake(ssl.SSLObject):
    """Python can add a certificate only as a trusted one, so this lets no fetched one end a chain."""

    fetched: set[bytes]
    _sslobj: Any  # gives the chain before Python 3.13 too, and parsed

    def do_handshake(self) -> None:
        try:
            super().do_handshake()
        except ssl.SSLCertVerificationError as error:
            if error.verify_code in UNKNOWN_ISSUER or error.verify_code == _EXPIRED:
                chain = reversed(self._sslobj.get_verified_chain() or ())
                vars(error)["issuers"] = [url for link in chain for url in link.get_info().get("caIssuers", ())]
            raise
        anchor = self._sslobj.get_verified_chain()[-1]
        if ssl.PEM_cert_to_DER_cert(anchor.public_bytes()) in self.fetched:
            raise ssl.SSLCertVerificationError("its issuer is unknown")


def _certificates_in(body: bytes) -> Iterator[bytes]:
    """The intermediates in one certificate or a PKCS #7 bundle, in DER or PEM, as OpenSSL itself encodes them."""
    with suppress(ValueError):
        body = b"".join(map(b64decode, re.findall(rb"-----BEGIN [^-]+-----([^-]+)", body))) or body
    parser, at = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT), 0
    while found := _CERTIFICATE.search(body, at):
        at = found.start() + 4 + int.from_bytes(found[1])
        with suppress(ssl.SSLError):
            parser.load_verify_locations(cadata=body[found.start() : at])
    with suppress(ValueError, ssl.SSLError):
        pairs = zip(parser.get_ca_certs(), parser.get_ca_certs(binary_form=True), strict=True)
        yield from (certificate for facts, certificate in pairs if facts["subject"] != facts["issuer"])

import shutil
from itertools import count

import pytest

from fixtures.network import connect, redirect
from fixtures.server import Reply, serve
from fixtures.tunnels import Authority, join, listening
from formdiver.engine.base.errors import FetchFailed
from formdiver.engine.fetch import tls
from formdiver.engine.fetch.access import load_access

pytestmark = pytest.mark.skipif(not shutil.which("openssl"), reason="openssl makes the certificates")
LEAF = ("subjectAltName=IP:127.0.0.1", "basicConstraints=CA:FALSE")
NAMES = (f"site{number}" for number in count())


@pytest.fixture(scope="module")
def authority(tmp_path_factory):
    """Its root states no key usage, which Python's strict checks demand and browsers do not."""
    authority = Authority(tmp_path_factory.mktemp("certificates"))
    authority.root = authority.certify("root")
    authority.certify("middle", "root")
    authority.certify("old", "root", *LEAF, key="rsa:1024")
    return authority


@pytest.fixture(autouse=True)
def system(authority, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(authority.root))


def fetch(context, **access):
    with serve(lambda hit: "ok", tls=context) as server, connect(server.url, access=load_access(**access)) as client:
        return client.get().body


def issued_by(authority, issuer, url, *others):
    authority.certify(name := next(NAMES), issuer, *(others or LEAF), f"authorityInfoAccess=caIssuers;URI:{url}")
    return authority.serving(name)


@pytest.mark.parametrize("cipher", ["AES128-SHA", "AES256-GCM-SHA384", "ECDHE-RSA-AES256-SHA"])
@pytest.mark.parametrize("system_verifies", [False, True])
def test_old_ciphers_and_keys(authority, cipher, system_verifies, monkeypatch):
    monkeypatch.setattr(tls, "SYSTEM_VERIFIES", system_verifies)
    assert fetch(authority.serving("old", f"@SECLEVEL=1:{cipher}")) == b"ok"


def test_a_server_without_secure_renegotiation_gets_our_key(authority):
    """OpenSSL cannot play such a server, so its hello is edited on the way, and the handshake fails at the very end."""
    kinds = []

    def without_the_extension(data, is_answer):
        if not is_answer:
            kinds.append(data[0])
        if not is_answer or b"\xff\x01\0\1\0" not in data[:100]:
            return data
        return data.replace(b"\xff\x01\0\1\0", b"\xff\x7e\0\1\0", 1)

    with (
        serve(lambda hit: "ok", tls=authority.serving("old", "@SECLEVEL=1:AES128-SHA")) as server,
        listening(lambda client: join(client, server.server_port, without_the_extension)) as port,
        connect(f"https://127.0.0.1:{port}/") as client,
        pytest.raises(FetchFailed),
    ):
        client.get()
    assert kinds[:2] == [22, 22]  # a second message of the handshake, and no alert


@pytest.mark.parametrize(
    "packing",
    [
        "x509 -in middle.pem -outform DER",
        "x509 -in middle.pem",
        "crl2pkcs7 -nocrl -certfile root.pem -certfile middle.pem -outform DER",
    ],
)
def test_a_missing_intermediate_is_fetched_once_and_without_secrets(authority, packing):
    with serve(lambda hit: Reply(authority.openssl(packing)) if hit.path == "/ca" else redirect("/ca")) as issuer:
        assert fetch(issued_by(authority, "middle", issuer.url), auth="ann:hunter2") == b"ok"
    assert [(hit.path, "authorization" in hit.headers) for hit in issuer.hits] == [("/", False), ("/ca", False)]


def test_a_chain_is_fetched_link_by_link(authority):
    with serve(lambda hit: Reply((authority.folder / hit.path[1:]).read_bytes())) as issuer:
        authority.certify("lower", "middle", f"authorityInfoAccess=caIssuers;URI:{issuer.url}middle.pem")
        assert fetch(issued_by(authority, "lower", f"{issuer.url}lower.pem")) == b"ok"


@pytest.mark.parametrize("disguise", ["none", "under another", "by case"])
def test_what_is_fetched_is_not_trusted(authority, disguise):
    authority.certify("stranger")
    served = authority.certify("own", "stranger" if disguise == "under another" else None)
    if disguise == "by case":  # to OpenSSL it is its own issuer all the same
        served = authority.openssl("x509 -in own.pem -outform DER").replace(b"\x03own", b"\x03OWN", 1)
    with serve(lambda hit: Reply(served if disguise == "by case" else served.read_bytes())) as issuer:
        with pytest.raises(FetchFailed, match="issuer is unknown"):
            fetch(issued_by(authority, "own", issuer.url))
        assert len(issuer.hits) == 1


def test_an_expired_intermediate_is_replaced_by_the_one_on_offer(authority):
    with serve(lambda hit: Reply(authority.openssl("x509 -in middle.pem"))) as issuer:
        leaf = authority.certify("stale", "middle", *LEAF, f"authorityInfoAccess=caIssuers;URI:{issuer.url}")
        leaf.write_bytes(leaf.read_bytes() + authority.expired_twin("middle", "root"))
        assert fetch(authority.serving("stale")) == b"ok"
    assert len(issuer.hits) == 1


def test_a_proxy_that_omits_its_intermediate_is_named(authority):
    with (
        serve(lambda hit: "ok", tls=issued_by(authority, "middle", "http://127.0.0.1/")) as proxy,
        pytest.raises(FetchFailed, match="certificate of the proxy"),
    ):
        fetch(None, proxy=proxy.url)


def test_the_name_must_fit_after_fetching_too(authority):
    with (
        serve(lambda hit: Reply(authority.openssl("x509 -in middle.pem"))) as issuer,
        pytest.raises(FetchFailed, match="mismatch"),
    ):
        fetch(issued_by(authority, "middle", issuer.url, "subjectAltName=DNS:other.test"))


def test_an_intermediate_out_of_scope_is_named_and_can_be_supplied(authority):
    with serve(lambda hit: Reply(authority.openssl("x509 -in middle.pem"))) as issuer:
        context = issued_by(authority, "middle", issuer.url.replace("127.0.0.1", "localhost"))
        with pytest.raises(FetchFailed, match=r"intermediate.*--ca-bundle"):
            fetch(context)
        assert fetch(context, ca_bundle=authority.folder / "middle.pem") == b"ok"
    assert not issuer.hits

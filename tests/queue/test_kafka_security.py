import asyncio
import base64
import random
from urllib.parse import parse_qs, urlsplit

import pytest
from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.protocol.admin import CreateAclsRequest
from pydantic import ValidationError

from evalproc.config.queue import KafkaSettings
from evalproc.queue.kafka.tokens import BearerTokens
from evalproc.queue.protocol import DEAD, Envelope, QueueUnavailable
from evalproc.support.errors import InputError
from tests.queue.support import LANE, Member, admin_of, envelopes, numbers, topic_settings, until, until_backlog
from tests.support.certificates import make_certificates
from tests.support.kafka import PASSWORD, USERNAME, Kafka
from tests.support.oauth import OAuthServer
from tests.support.tools import ROOT


@pytest.fixture(scope="module")
def certificates(tmp_path_factory):
    return make_certificates(tmp_path_factory.mktemp("certificates"))


@pytest.fixture(scope="module")
def oauth():
    with OAuthServer() as server:
        yield server


@pytest.fixture(scope="module")
def broker(tmp_path_factory, certificates, oauth):
    properties = {
        "socket.request.max.bytes": 9 * 2**20,
        "create.topic.policy.class.name": "HostedPolicy",
        "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
        "allow.everyone.if.no.acl.found": "true",
        "super.users": "User:ANONYMOUS",
    }
    folder, plugins = tmp_path_factory.mktemp("kafka"), [ROOT / "tests/support/HostedPolicy.java"]
    with Kafka(folder, certificates=certificates, oauth=oauth, properties=properties, plugins=plugins) as broker:
        yield broker


@pytest.fixture
async def secured(broker, certificates):
    trusting = {"ca_file": certificates.ca_file}
    identity = {"cert_file": certificates.client_cert_file, "key_file": certificates.client_key_file}

    def secured(listener, tls=None, mechanism=None, password=PASSWORD):
        settings = broker.settings(bootstrap_servers=broker.listeners[listener], partitions=1)
        if tls:
            settings["tls"] = {"system": "true", "ca": trusting, "mutual": trusting | identity}[tls]
        if mechanism:
            settings["sasl"] = {"mechanism": mechanism, "username": USERNAME, "password": password}
        return {"kafka": settings}

    yield secured
    await asyncio.sleep(0.3)  # aiokafka does not wait for a refused TLS connection to finish closing


@pytest.mark.parametrize(
    "way",
    [
        ("TLS", "ca"),
        ("MTLS", "mutual"),
        ("SASL", None, "scram-sha-256"),
        ("SASLTLS", "ca", "PLAIN"),
        ("SASLTLS", "ca", "SCRAM-SHA-512"),
    ],
    ids=str,
)
async def test_messages_flow(secured, connect, way):
    queue = await connect(secured(*way))
    await queue.put(envelopes(range(3)))
    member = await Member.join(queue)
    taken = await member.take(3)
    assert numbers(taken) == [0, 1, 2]
    member.ack(taken)
    await until_backlog(queue, 0)


@pytest.mark.parametrize(
    ("way", "cause"),
    [
        (("TLS", "system"), "certificate is not trusted"),
        (("TLS",), r"uses TLS, set queue\.kafka\.tls"),
        (("PLAINTEXT", "ca"), "check that this listener uses TLS"),
        (("MTLS", "ca"), "client certificate"),
        (("SASL",), r"set queue\.kafka\.sasl"),
        (("PLAINTEXT", None, "PLAIN"), "does not offer that SASL mechanism"),
        (("SASLTLS", "ca", "PLAIN", "wrong-password"), "authentication failed"),
        (("SASLTLS", "ca", "SCRAM-SHA-512", "wrong-password"), "authentication failed"),
    ],
    ids=str,
)
async def test_a_refusal_names_its_cause(secured, connect, way, cause):
    with pytest.raises(QueueUnavailable, match=cause) as raised:
        await connect(secured(*way))
    assert "wrong-password" not in str(raised.value)


async def allow(broker, *grants):
    """Gives the user rights on names with a prefix. What has any ACL is closed to everything else."""
    resources, operations = {"topic": 2, "group": 3, "cluster": 4}, {"read": 3, "write": 4, "describe": 8}
    prefixed, allowed = 4, 3
    admin = AIOKafkaAdminClient(bootstrap_servers=broker.bootstrap_servers)
    await admin.start()
    for resource, prefix, operation in grants:
        acl = resources[resource], prefix, prefixed, f"User:{USERNAME}", "*", operations[operation], allowed
        response = await admin._send_request(CreateAclsRequest(*acl))
        assert response.creation_responses[0][0] == 0
    await admin.close()


async def test_topics_made_beforehand_need_only_the_documented_acls(broker, secured, connect):
    config = secured("SASL", None, "PLAIN")
    prefix = config["kafka"]["topic_prefix"]
    await allow(broker, ("cluster", "kafka-cluster", "describe"))  # closes the right to create any topic
    await allow(broker, ("topic", prefix, "read"), ("topic", prefix, "write"), ("group", prefix, "read"))
    await connect({"kafka": broker.settings(topic_prefix=prefix)})

    queue = await connect(config)
    await queue.put(envelopes([1]) + envelopes([2], lane=DEAD))
    for lane in (LANE, DEAD):
        member = await Member.join(queue, lane)
        member.ack(await member.take(1))
        await member.consumer.close()
        await until_backlog(queue, 0, lane)
    with pytest.raises(QueueUnavailable, match=r"jobs\.new is missing and cannot be created: Authorization"):
        await queue.start(["jobs.new"])


async def test_a_missing_certificate_file_is_the_users_mistake(connect, tmp_path):
    with pytest.raises(InputError, match=r"absent\.pem"):
        await connect({"kafka": {"bootstrap_servers": "127.0.0.1:1", "tls": {"ca_file": tmp_path / "absent.pem"}}})


async def test_topics_fit_themselves_to_a_providers_limits(broker, connect):
    queue = await connect({"kafka": broker.settings(topic_prefix="hosted", partitions=1)})
    async with admin_of(broker.bootstrap_servers) as admin:
        jobs, dead = [int((await topic_settings(admin, f"hosted.{n}"))["max.message.bytes"]) for n in (LANE, DEAD)]
    assert 7 * 2**20 < jobs < dead == 8 * 2**20
    noise = random.Random(1).randbytes(8 * 2**20)
    too_large = Envelope(LANE, b"", noise)
    assert await queue.put([too_large]) == [too_large]
    assert await queue.put([Envelope(LANE, b"", noise[: 7 * 2**20])]) == []


async def test_many_large_messages_do_not_make_one_request_that_the_broker_hangs_up_on(broker, connect):
    queue = await connect({"kafka": broker.settings(compression="none"), "max_message_size": "4MiB"})

    async def stored():
        return await queue.put(envelopes(range(8), padding=bytes(2**21))) == []

    await until(stored)


def with_sasl(secured, sasl):
    config = secured("SASLTLS", "ca")
    config["kafka"]["sasl"] = sasl
    return config


async def test_work_goes_on_while_oauth_tokens_expire(secured, connect, oauth, monkeypatch):
    monkeypatch.setattr(oauth, "life", 2)
    oauth.forms.clear()
    queue = await connect(with_sasl(secured, oauth.settings() | {"scope": "jobs", "extensions": {"pool": "a"}}))
    member, sent, seen = await Member.join(queue), [], set()

    async def third_token_is_in_use():
        await queue.put(envelopes([len(sent)]))
        sent.append(len(sent))
        return len(oauth.forms) >= 3

    async def all_are_done():
        taken = await member.consumer.take(1000, 2**20)
        member.ack(taken)
        seen.update(numbers(taken))
        return seen >= set(sent) and not any(lane.backlog for lane in await queue.status())

    await until(third_token_is_in_use)
    await until(all_are_done)
    assert oauth.forms[0]["scope"] == "jobs"


async def test_a_token_file_is_read_again_after_a_refusal(secured, connect, oauth, tmp_path):
    file = tmp_path / "token"
    queue = await connect(with_sasl(secured, {"mechanism": "oauthbearer", "token_file": file}), start=False)
    with pytest.raises(QueueUnavailable, match=r"cannot read queue\.kafka\.sasl\.token_file"):
        await queue.start([LANE])
    file.write_text(oauth.token(audience="another service"))
    with pytest.raises(QueueUnavailable, match="it refuses the token"):
        await queue.start([LANE])
    file.write_text(oauth.token() + "\r\n", encoding="utf-8-sig")
    await queue.start([LANE])
    assert await queue.put(envelopes([1])) == []


async def test_a_wrong_client_secret_is_named_and_not_shown(secured, connect, oauth):
    with pytest.raises(QueueUnavailable, match="token_url answers HTTP 401; check client_id") as raised:
        await connect(with_sasl(secured, oauth.settings() | {"client_secret": "wrong-secret"}))
    assert "wrong-secret" not in str(raised.value)


@pytest.fixture
def fake_aws(monkeypatch, tmp_path):
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "AKIDFAKE")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "fake")
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE"):
        monkeypatch.setenv(name, str(tmp_path / "absent"))


@pytest.mark.parametrize("host", ["b-1.c.x1.c2.kafka.eu-west-1", "boot-x1.c1.kafka-serverless.eu-west-1"])
async def test_msk_gets_tls_and_a_token_signed_for_its_region(fake_aws, host):
    settings = KafkaSettings(bootstrap_servers=[f"{host}.amazonaws.com:9098"], sasl={"mechanism": "aws_msk_iam"})
    url = urlsplit(base64.urlsafe_b64decode(await BearerTokens(settings.sasl, None).token() + "==").decode())
    query = parse_qs(url.query)
    assert settings.tls
    assert (url.hostname, query["Action"]) == ("kafka.eu-west-1.amazonaws.com", ["kafka-cluster:Connect"])
    assert query["X-Amz-Credential"][0].startswith("AKIDFAKE/")


async def test_an_msk_token_is_offered_as_oauthbearer(fake_aws, secured, connect):
    with pytest.raises(QueueUnavailable, match="it refuses the token"):  # only MSK can check it
        await connect(with_sasl(secured, {"mechanism": "AWS_MSK_IAM", "region": "eu-west-1"}))


@pytest.mark.parametrize(
    ("sasl", "why"),
    [
        ({"mechanism": "PLAIN", "username": "a"}, "PLAIN needs password"),
        ({"mechanism": "OAUTHBEARER"}, "needs client_id, client_secret, token_url, or token_file"),
        ({"mechanism": "OAUTHBEARER", "token_file": "t", "password": "p"}, "password cannot be used with token_file"),
        ({"mechanism": "AWS_MSK_IAM"}, "needs region"),
    ],
)
def test_settings_must_fit_the_mechanism(sasl, why):
    with pytest.raises(ValidationError, match=why):
        KafkaSettings(bootstrap_servers="kafka:9092", sasl=sasl)

import asyncio

import pytest
from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.protocol.admin import CreateAclsRequest

from evalproc.queue.protocol import DEAD, QueueUnavailable
from evalproc.support.errors import InputError
from tests.queue.support import LANE, Member, envelopes, numbers, until_backlog
from tests.support.certificates import make_certificates
from tests.support.kafka import PASSWORD, USERNAME, Kafka


@pytest.fixture(scope="module")
def certificates(tmp_path_factory):
    return make_certificates(tmp_path_factory.mktemp("certificates"))


@pytest.fixture(scope="module")
def broker(tmp_path_factory, certificates):
    authorizing = {
        "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
        "allow.everyone.if.no.acl.found": "true",
        "super.users": "User:ANONYMOUS",
    }
    with Kafka(tmp_path_factory.mktemp("kafka"), certificates=certificates, properties=authorizing) as broker:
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

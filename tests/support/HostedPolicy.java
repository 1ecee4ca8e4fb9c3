import java.util.Map;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.server.policy.CreateTopicPolicy;

/** Treats topics whose names start with "hosted" as hosted services do: a cap on size, and a setting withheld. */
public class HostedPolicy implements CreateTopicPolicy {
    public void validate(RequestMetadata request) {
        if (!request.topic().startsWith("hosted")) return;
        if (Long.parseLong(request.configs().getOrDefault("max.message.bytes", "0")) > 8388608)
            throw new PolicyViolationException("Config property 'max.message.bytes' exceeded max limit of 8388608.");
        if (request.configs().containsKey("segment.ms"))
            throw new PolicyViolationException("segment.ms cannot be set");
    }

    public void configure(Map<String, ?> configs) {}

    public void close() {}
}

package io.bloomweir.app.http;

import java.time.Duration;
import java.util.List;
import java.util.Map;

/// What the server must know of an instance and cannot learn from Kafka Streams.
///
/// @param identityParts the `--identity` words; a look-up gives one item for each
/// @param partitions how many partitions the filter has, over all instances
/// @param sessionTimeout how long the group waits for a silent member before it moves that member's partitions
/// @param shownSettings shown in this order to anyone who can reach the port, so they hold no secret
public record Facts(
        String applicationId,
        List<String> identityParts,
        int partitions,
        long maxMemoryBytes,
        double falseDropRate,
        Duration sessionTimeout,
        Map<String, String> shownSettings) {}

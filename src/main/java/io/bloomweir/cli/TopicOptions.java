package io.bloomweir.cli;

import io.bloomweir.app.Topics;
import io.bloomweir.stream.Outcome;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/// The options that name the user's topics, and say how records reach the filter's partitions.
final class TopicOptions {
    @Option(names = "--input", paramLabel = "TOPIC", split = ",", description = "The topics to read.")
    @Nullable
    List<String> inputs;

    @Option(names = "--output", paramLabel = "TOPIC", description = "Where new records go.")
    @Nullable
    String output;

    @Option(names = "--duplicates", paramLabel = "TOPIC", description = "Where duplicates go. Default: nowhere.")
    @Nullable
    String duplicates;

    @Option(names = "--blocked", paramLabel = "TOPIC", description = "Where blocked records go. Default: nowhere.")
    @Nullable
    String blocked;

    @Option(
            names = "--unidentified",
            paramLabel = "TOPIC",
            description = "Where records with no identity go. Default: the output.")
    @Nullable
    String unidentified;

    @Option(
            names = "--partitions",
            paramLabel = "N",
            description = "The filter's partitions: the most threads that can share the work. Default: as many as the"
                    + " input has at first start.")
    @Nullable
    Integer partitions;

    @Option(
            names = "--no-repartition",
            description =
                    "Filter each input partition by itself. Only for input whose copies always share a partition.")
    boolean noRepartition;

    Topics topics(DedupOptions dedup) {
        if (blocked != null && dedup.blocklist == null) {
            throw new IllegalArgumentException("--blocked needs a --blocklist; make one with 'bloomweir build'");
        }
        Map<Outcome, String> setAside = new EnumMap<>(Outcome.class);
        Optional.ofNullable(duplicates).ifPresent(topic -> setAside.put(Outcome.DUPLICATE, topic));
        Optional.ofNullable(blocked).ifPresent(topic -> setAside.put(Outcome.BLOCKED, topic));
        Optional.ofNullable(unidentified).ifPresent(topic -> setAside.put(Outcome.UNIDENTIFIED, topic));
        return new Topics(
                SettingSources.required("--input", inputs),
                SettingSources.required("--output", output),
                setAside,
                partitions == null ? OptionalInt.empty() : OptionalInt.of(partitions),
                !noRepartition);
    }
}

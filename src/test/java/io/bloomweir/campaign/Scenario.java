package io.bloomweir.campaign;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;

/// One run of the campaign. The seed decides the records, the victims and the moments; the scheduler decides the rest.
///
/// @param kafkaSettings for every instance
/// @param jvmOptions for every instance
record Scenario(
        long seed,
        int instances,
        boolean windowed,
        Map<String, String> kafkaSettings,
        List<String> jvmOptions,
        List<Fault> faults,
        int recordsPerFault) {

    /// Three instances under exactly-once. Faults are dealt like cards, so every kind comes as often.
    static Scenario drawn(long seed, String protocol, boolean windowed, int faults, int recordsPerFault) {
        var random = new Random(seed);
        var drawn = new ArrayList<Fault>();
        while (drawn.size() < faults) {
            var deck = new ArrayList<>(List.of(Fault.values()));
            Collections.shuffle(deck, random);
            drawn.addAll(deck);
        }
        return new Scenario(
                seed,
                3,
                windowed,
                Map.of("group.protocol", protocol),
                List.of(),
                drawn.subList(0, faults),
                recordsPerFault);
    }
}

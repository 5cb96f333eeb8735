package io.bloomweir.campaign;

import static io.bloomweir.campaign.Fault.KILL;
import static io.bloomweir.campaign.Fault.LOST_DISK;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomweir.campaign.Campaign.Report;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// `kill -9` of a lone instance, which has no standby to fall back on.
class CrashIT {
    @TempDir
    Path disks;

    @Test
    void withTheDiskKeptOrLostNothingIsLostOrRepeated() throws Exception {
        Report report = run(false, Map.of(), List.of(), KILL, LOST_DISK);

        assertThat(List.of(report.faults(), report.lost(), report.repeated())).containsExactly(2, 0, 0L);
    }

    @Test
    void aWindowSurvivesALostDisk() throws Exception {
        Report report = run(true, Map.of(), List.of(), LOST_DISK);

        assertThat(List.of(report.faults(), report.lost(), report.repeated())).containsExactly(1, 0, 0L);
    }

    @Test
    void underAtLeastOnceNothingIsLost() throws Exception {
        Report report = run(false, Map.of("processing.guarantee", "at_least_once"), List.of(), KILL);

        assertThat(List.of(report.faults(), report.lost())).containsExactly(1, 0);
    }

    @Test
    void withTheBellMutedTheCampaignReportsRepeats() throws Exception {
        Report report = run(false, Map.of(), List.of(MutedBell.jvmOption(disks)), KILL);

        assertThat(report.repeated()).isPositive();
    }

    private Report run(boolean windowed, Map<String, String> settings, List<String> jvmOptions, Fault... faults)
            throws Exception {
        return Campaign.run(new Scenario(41, 1, windowed, settings, jvmOptions, List.of(faults), 20_000), disks);
    }
}

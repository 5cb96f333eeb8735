package io.bloomweir.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import io.bloomweir.campaign.Campaign.Report;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// `mvn -Pcampaign [-Dcampaign.seed=1] [-Dcampaign.faults=200] [-Dcampaign.records=50000000]`, shared among four runs.
class FullCampaign {
    private static final int RUNS = 4;

    @ParameterizedTest
    @CsvSource({"0,classic,false", "1,classic,true", "2,streams,false", "3,streams,true"})
    void nothingIsLostOrRepeated(int run, String protocol, boolean windowed, @TempDir Path disks) throws Exception {
        long seed = Long.getLong("campaign.seed", 1) * RUNS + run;
        int faults = Math.ceilDiv(Integer.getInteger("campaign.faults", 200), RUNS);
        int recordsPerFault = Math.toIntExact(Long.getLong("campaign.records", 50_000_000) / RUNS / faults);

        Report report = Campaign.run(Scenario.drawn(seed, protocol, windowed, faults, recordsPerFault), disks);

        System.out.println(protocol + " protocol, " + (windowed ? "with" : "without") + " a window: " + report);
        assertThat(report).isEqualTo(new Report(faults, report.records(), report.items(), 0, 0));
    }
}

package io.bloomweir.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import io.bloomweir.campaign.Campaign.Report;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// A slice of the campaign: each kind of fault once. [FullCampaign] is the whole.
class CampaignIT {
    @Test
    void everyKindOfFaultLosesNothingAndRepeatsNothing(@TempDir Path disks) throws Exception {
        int faults = Fault.values().length;

        Report report = Campaign.run(Scenario.drawn(41, "streams", true, faults, 20_000), disks);

        assertThat(report).isEqualTo(new Report(faults, (faults + 2) * 20_000L, report.items(), 0, 0));
    }
}

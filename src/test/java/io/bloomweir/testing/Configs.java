package io.bloomweir.testing;

import java.util.Map;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;

/// Changes the settings of a live topic or group.
public final class Configs {
    private Configs() {}

    public static void set(TestCluster cluster, ConfigResource resource, Map<String, String> settings) {
        var changes = settings.entrySet().stream()
                .map(setting -> new ConfigEntry(setting.getKey(), setting.getValue()))
                .map(entry -> new AlterConfigOp(entry, AlterConfigOp.OpType.SET))
                .toList();
        TestCluster.get(cluster.admin()
                .incrementalAlterConfigs(Map.of(resource, changes))
                .all());
    }
}

package io.bloomweir.stream;

import io.bloomweir.store.ActiveFilter;
import java.util.Map;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.DefaultProductionExceptionHandler;
import org.apache.kafka.streams.errors.LogAndFailProcessingExceptionHandler;

/// Refuses exception handlers that may carry on. With one, `forward` returns normally for a record that was lost, and
/// the filter would hold back every later copy of it.
final class ConfigCheck {
    private static final Map<String, Class<?>> SAFE_HANDLERS = Map.of(
            StreamsConfig.PROCESSING_EXCEPTION_HANDLER_CLASS_CONFIG,
            LogAndFailProcessingExceptionHandler.class,
            StreamsConfig.PRODUCTION_EXCEPTION_HANDLER_CLASS_CONFIG,
            DefaultProductionExceptionHandler.class,
            "default.production.exception.handler",
            DefaultProductionExceptionHandler.class);

    private ConfigCheck() {}

    static void run(Map<String, ?> config) {
        SAFE_HANDLERS.forEach((setting, safe) -> {
            Object value = config.get(setting);
            if (value == null) {
                return;
            }
            String handler = value instanceof Class<?> type
                    ? type.getName()
                    : value.toString().strip();
            if (!handler.equals(safe.getName())) {
                throw new IllegalArgumentException(setting + " is " + handler
                        + ", which may carry on past a lost record that the filter would then remember as forwarded."
                        + " Remove that setting.");
            }
        });
        ActiveFilter.checkConfig(config);
    }
}

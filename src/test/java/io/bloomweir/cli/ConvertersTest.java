package io.bloomweir.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.function.Consumer;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

class ConvertersTest {
    @ParameterizedTest
    @CsvSource({"2500,2500", "'2,500',2500", "1_000,1000", "10k,10000", "1.5M,1500000", "2B,2000000000", "1e6,1000000"})
    void readsCounts(String text, long count) {
        assertThat(new Converters.Count().convert(text)).isEqualTo(count);
    }

    @ParameterizedTest
    @CsvSource({"512,512", "1k,1024", "1.5G,1610612736", "2 GiB,2147483648", "3mb,3145728"})
    void readsSizes(String text, long bytes) {
        assertThat(new Converters.ByteSize().convert(text)).isEqualTo(bytes);
    }

    @ParameterizedTest
    @CsvSource({"90s,PT90S", "1h30m,PT90M", "7d,P7D", "7D,P7D", "2 weeks,P14D", "P7D,P7D", "1.5h,PT90M"})
    void readsLengthsOfTime(String text, Duration length) {
        assertThat(new Converters.Span().convert(text)).isEqualTo(length);
    }

    @ParameterizedTest
    @CsvSource({"1e-9,1e-9", "1E-3,0.001", ".5,0.5", "0.1%,0.001"})
    void readsRates(String text, double rate) {
        assertThat(new Converters.Rate().convert(text)).isEqualTo(rate);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "7", "6M", "0s", "-1d", "1y", "1,5h", "P1M", "9e99d"})
    void refusesALengthOfTimeThatIsWrongOrAmbiguous(String text) {
        assertThatThrownBy(() -> new Converters.Span().convert(text)).isInstanceOf(TypeConversionException.class);
    }

    @Property(seed = "41", tries = 5000)
    void anyTextGivesAUsableValueOrAdvice(@ForAll("typed") String text) throws Exception {
        check(new Converters.Count(), text, count -> assertThat(count).isPositive());
        check(new Converters.ByteSize(), text, bytes -> assertThat(bytes).isPositive());
        check(new Converters.Span(), text, length -> assertThat(length).isPositive());
        check(new Converters.Rate(), text, rate -> assertThat(rate).isStrictlyBetween(0.0, 1.0));
    }

    @Provide
    Arbitrary<String> typed() {
        return Arbitraries.of("0 1 7 99 000 9223372036854775807 . , _ - + e E % k M G d h ms P T S NaN \t ٣".split(" "))
                .list()
                .ofMaxSize(6)
                .map(pieces -> String.join("", pieces));
    }

    private static <T> void check(ITypeConverter<T> converter, String text, Consumer<T> usable) throws Exception {
        try {
            usable.accept(converter.convert(text));
        } catch (TypeConversionException refusal) {
            assertThat(refusal).hasMessageStartingWith("'" + text + "'; ");
        }
    }
}

package io.bloomweir.campaign;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeModel;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.ProtectionDomain;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;

/// A Java agent that keeps the bell from ringing, so that the journal lags the commits. It shows that the campaign can
/// fail, with no such switch in the product.
public final class MutedBell implements ClassFileTransformer {
    /// The JVM option that installs the agent.
    static String jvmOption(Path scratch) throws IOException {
        var manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().putValue("Premain-Class", MutedBell.class.getName());
        Path jar = scratch.resolve("muted-bell.jar");
        new JarOutputStream(Files.newOutputStream(jar), manifest).close();
        return "-javaagent:" + jar;
    }

    public static void premain(String arguments, Instrumentation instrumentation) {
        instrumentation.addTransformer(new MutedBell());
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        if (!"io/bloomweir/store/Bell".equals(name)) {
            return null;
        }
        ClassTransform emptyPut = ClassTransform.transformingMethods(
                method -> method.methodName().equalsString("put"), (method, element) -> {
                    if (element instanceof CodeModel) {
                        method.withCode(CodeBuilder::return_);
                    } else {
                        method.with(element);
                    }
                });
        return ClassFile.of().transformClass(ClassFile.of().parse(bytes), emptyPut);
    }
}

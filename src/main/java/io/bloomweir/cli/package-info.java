/// The commands: options in, messages out.
@NullMarked
package io.bloomweir.cli;

import org.jspecify.annotations.NullMarked;

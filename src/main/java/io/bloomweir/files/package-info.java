/// Items out of users' files, and the kept rows back.
@NullMarked
package io.bloomweir.files;

import org.jspecify.annotations.NullMarked;

package io.bloomweir.store;

/// A setting differs from the one that the stored state was made with, and would misread it.
public final class SettingsMismatchException extends IllegalArgumentException {
    SettingsMismatchException(String filterName, String stored) {
        super("The stored state of '" + filterName + "' was made with " + stored
                + ". Go back to that setting, or start afresh under a new name or application id.");
    }
}

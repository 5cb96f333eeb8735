package io.bloomweir.bench;

/// A filter under the clock. Each timed method takes a page of items, hashes them, and counts the true answers.
interface FilterContender {
    /// Takes in this many items that nobody will ask about.
    void pad(long items);

    /// Takes in items before the clock starts.
    default void plant(byte[][] page) {
        add(page);
    }

    int add(byte[][] page);

    int find(byte[][] page);
}

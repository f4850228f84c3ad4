class Dice {
    uint state = 1;

    public int Below(int n) {
        state = state * 1664525 + 1013904223;
        return (int)(state >> 8) % n;
    }

    public int Skewed(int n) => Below(Below(n) + 1);

    public string[] Words(int count) {
        var made = new string[count];
        for (int i = 0; i < count; i++) {
            var letters = new char[2 + Below(8)];
            for (int j = 0; j < letters.Length; j++) letters[j] = (char)('a' + Skewed(26));
            made[i] = new string(letters);
        }
        return made;
    }
}

namespace dsp {

template <class T> T peak(const T *x, int n, int &where) {
    T best = x[where = 0];
    for (int i = 1; i < n; i++)
        if (x[i] > best) best = x[where = i];
    return best;
}

} // namespace dsp

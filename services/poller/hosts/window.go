package hosts

import "time"

// window holds the times of recent starts in Unix nanoseconds, oldest first. A
// token bucket would let twice the cap through in one window.
type window []int64

func (w *window) add(now time.Time, length time.Duration) {
	for oldest := now.Add(-length).UnixNano(); len(*w) > 0 && (*w)[0] <= oldest; {
		*w = (*w)[1:]
	}
	*w = append(*w, now.UnixNano())
}

// opens returns when another start keeps within the cap.
func (w window) opens(requests int, length time.Duration) time.Time {
	if len(w) < requests {
		return time.Time{}
	}
	return time.Unix(0, w[len(w)-requests]).Add(length)
}

package dev.loadstar.run;

/**
 * What a build is asked to do beyond the ordinary.
 *
 * @param rebuild load the star anew, with fresh keys and in the model's present shape
 * @param refresh download URLs again
 * @param allowLoss go on although something that the sources cannot give again is discarded
 */
public record BuildOptions(boolean rebuild, boolean refresh, boolean allowLoss) {
    public static final BuildOptions DEFAULT = new BuildOptions(false, false, false);

    public BuildOptions withRebuild(boolean value) {
        return new BuildOptions(value, refresh, allowLoss);
    }

    public BuildOptions withRefresh(boolean value) {
        return new BuildOptions(rebuild, value, allowLoss);
    }

    public BuildOptions withAllowLoss(boolean value) {
        return new BuildOptions(rebuild, refresh, value);
    }
}

package dev.loadstar.report.serve;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import java.util.ArrayList;
import java.util.List;

/** A browser's tab. Closing it fails the test if the page erred, ran a member's script, or asked another origin. */
final class Tab implements AutoCloseable {
    final Page page;
    final List<String> complaints = new ArrayList<>();

    Tab(Browser browser, String home, String hash) {
        page = browser.newPage();
        page.onConsoleMessage(message -> {
            if (message.type().equals("error")) {
                complaints.add(message.text());
            }
        });
        page.onPageError(complaints::add);
        page.onDialog(dialog -> {
            complaints.add("A dialog said " + dialog.message());
            dialog.dismiss();
        });
        page.onRequest(request -> {
            if (!request.url().startsWith(home)) {
                complaints.add("It asked for " + request.url());
            }
        });
        page.navigate(home + hash);
    }

    Locator control(AriaRole role, String name) {
        return page.getByRole(role, new Page.GetByRoleOptions().setName(name).setExact(true));
    }

    void press(String button) {
        control(AriaRole.BUTTON, button).click();
    }

    /** Picks from one of the explorer's lists with the keyboard alone. */
    void pick(String button, String name) {
        page.locator("#explorer-result[aria-busy=false]").waitFor();
        control(AriaRole.BUTTON, button).press("Enter");
        page.keyboard().type(name);
        page.keyboard().press("Enter");
    }

    /** One column of the explorer's table, from 1. */
    Locator column(int number) {
        return page.locator("#explorer-table tbody tr > :nth-child(" + number + ")");
    }

    boolean scrollsSideways() {
        return (Boolean) page.evaluate("document.documentElement.scrollWidth > innerWidth");
    }

    @Override
    public void close() {
        page.close();
        assertThat(complaints).isEmpty();
    }
}
